/** The declarations of the options of a syslog listener. */
@NullMarked
package dev.landfall.syslog.option;

import org.jspecify.annotations.NullMarked;
