package io.lading.spi;

import org.jspecify.annotations.Nullable;

/**
 * A column of a typed file.
 *
 * @param type null if only its values can tell
 */
public record TypedField(String name, @Nullable FieldType type) {}
