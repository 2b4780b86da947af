/** DataX's job files, translated into options. */
@NullMarked
package dev.landfall.jobs.datax;

import org.jspecify.annotations.NullMarked;
