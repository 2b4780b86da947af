/** One interface to files on disk, SFTP, FTP and S3. */
@NullMarked
package dev.landfall.filesystem;

import org.jspecify.annotations.NullMarked;
