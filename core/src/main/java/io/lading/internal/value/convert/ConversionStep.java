package io.lading.internal.value.convert;

import io.lading.internal.value.BadValueException;

/** One change that {@code --convert} makes to a cell. */
interface ConversionStep {
    void apply(ConvertedCell cell) throws BadValueException;
}
