package io.lading.spi;

/** What a row asks for. */
public enum Operation {
    /** Whatever the job's mode does with a row. */
    WRITE,
    /** Delete the rows with its key. */
    DELETE,
    /** Change the rows with its key, of which there must be one: it lacks values that a new row would need. */
    AMEND,
    /** It holds the key that the next row had before. */
    MOVE,
    /** As {@link #WRITE}, but the source calls the row new, and nothing proves that its key is unique there. */
    INSERT,
    /** Add a row of a source with no key, beside any equal ones. After a {@link #MOVE}, it changes one row instead. */
    ADD,
    /** Delete one of the rows with its key: that which has most of its other values. */
    DELETE_ONE
}
