package io.lading.spi;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A field of a part whose values have types.
 *
 * @param type that of a new table's column; null if only the values can tell
 */
public record TypedField(String name, @Nullable FieldType type) implements Serializable {}
