/** The HTML page of a load. */
@NullMarked
package io.lading.cli.report;

import org.jspecify.annotations.NullMarked;
