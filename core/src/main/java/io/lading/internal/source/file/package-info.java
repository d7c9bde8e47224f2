/**
 * Finds the files that names, folders, globs, archives and remote addresses stand for, and opens their bytes. It knows
 * nothing of rows.
 */
@NullMarked
package io.lading.internal.source.file;

import org.jspecify.annotations.NullMarked;
