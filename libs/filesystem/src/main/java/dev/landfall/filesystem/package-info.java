/** Where files live: on disk, SFTP, FTP and S3. */
@NullMarked
package dev.landfall.filesystem;

import org.jspecify.annotations.NullMarked;
