package io.lading.internal.server;

import java.io.Serializable;
import java.util.List;

/**
 * A foreign key, seen from either end.
 *
 * @param child the referring table, quoted, with its database
 * @param parent the table that it refers to, in the same form
 * @param cascades whether deleting a parent deletes or changes its children
 * @param clearsOnUpdate whether changing a parent's value sets its children's to NULL
 */
public record ForeignKey(
        String child,
        List<String> childColumns,
        String parent,
        List<String> parentColumns,
        boolean cascades,
        boolean clearsOnUpdate)
        implements Serializable {
    /** Whether parent and child are one table. */
    public boolean circular() {
        return child.equals(parent);
    }
}
