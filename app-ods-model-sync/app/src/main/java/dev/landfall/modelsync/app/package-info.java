/** The {@code ods-model-sync} stream app. */
@NullMarked
package dev.landfall.modelsync.app;

import org.jspecify.annotations.NullMarked;
