/**
 * Turns a job's input names into rows. {@code FileSource} finds the files (package {@code file}), and {@code
 * FormatDetection} gives each a reader: from {@code text} or {@code json}, or from a plug-in built on {@code typed}.
 * {@code spool} holds the rows that come from code.
 */
@NullMarked
package io.lading.internal.source;

import org.jspecify.annotations.NullMarked;
