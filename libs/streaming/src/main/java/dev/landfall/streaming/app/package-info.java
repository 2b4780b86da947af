/** What starts, ends and configures every stream app. */
@NullMarked
package dev.landfall.streaming.app;

import org.jspecify.annotations.NullMarked;
