/** Files in HDFS and S3, read by range. */
@NullMarked
package io.lading.internal.remote;

import org.jspecify.annotations.NullMarked;
