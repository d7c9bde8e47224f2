/** What the translators share. A translator turns another tool's job into a load, and runs no SQL. */
@NullMarked
package io.lading.internal.compat;

import org.jspecify.annotations.NullMarked;
