/** Applies change streams to tables, exactly once. Start with {@code ChangeStream}. */
@NullMarked
package io.lading.stream;

import org.jspecify.annotations.NullMarked;
