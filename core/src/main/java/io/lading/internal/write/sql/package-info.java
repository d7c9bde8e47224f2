/** Makes rows do what the rule says in one open transaction, and finds those that the server refuses. */
@NullMarked
package io.lading.internal.write.sql;

import org.jspecify.annotations.NullMarked;
