@NullMarked
package dev.landfall.syslog.spool;

import org.jspecify.annotations.NullMarked;
