/** Translates an Apache Hop or Pentaho Kettle pipeline that ends in the MySQL Bulk Loader. */
@NullMarked
package io.lading.internal.compat.hop;

import org.jspecify.annotations.NullMarked;
