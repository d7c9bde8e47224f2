package io.lading.internal.value;

/** What is known of how a column's dates such as 03/04/2024 are meant. */
public enum DayOrder {
    NOT_INFERRED,
    DAY_FIRST,
    MONTH_FIRST,
    /** The values prove neither order, or both. */
    UNDECIDED
}
