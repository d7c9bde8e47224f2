/** Lading on Apache Spark: the format {@code lading}, and the command line under {@code spark-submit}. */
@NullMarked
package io.lading.spark;

import org.jspecify.annotations.NullMarked;
