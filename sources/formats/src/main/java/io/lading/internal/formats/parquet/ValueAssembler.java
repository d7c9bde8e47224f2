package io.lading.internal.formats.parquet;

import io.lading.spi.CellKind;
import io.lading.spi.ValueBuffer;
import java.io.IOException;

/** Puts the values of one node of the schema together from the columns below it. */
interface ValueAssembler {
    /** Spells the next value, and moves every column below past it. */
    CellKind read(ValueBuffer out) throws IOException;
}
