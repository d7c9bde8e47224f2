package io.lading.internal.formats.parquet;

import io.lading.internal.source.typed.ValueBuffer;
import io.lading.spi.CellKind;
import java.io.IOException;

/** A part of the schema, which puts its values together from the columns below it. */
interface Node {
    /** Spells the next value, and moves every column below past it. */
    CellKind read(ValueBuffer out) throws IOException;
}
