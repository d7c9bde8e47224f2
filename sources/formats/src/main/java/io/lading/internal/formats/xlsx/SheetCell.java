package io.lading.internal.formats.xlsx;

import io.lading.spi.CellKind;

/**
 * A cell that is not empty.
 *
 * @param column from 0
 * @param kind {@link CellKind#ABSENT} for a formula that was never calculated
 */
record SheetCell(int column, CellKind kind, String text) {}
