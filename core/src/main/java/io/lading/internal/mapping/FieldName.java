package io.lading.internal.mapping;

import io.lading.internal.server.Sql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A field's name, as written and as a column could be called.
 *
 * @param repeated whether an earlier field is written the same; the name then means that one
 */
record FieldName(String written, String repaired, boolean repeated) {
    static List<FieldName> of(List<String> written) {
        List<String> repaired = SqlNames.repair(written);
        Set<String> seen = new HashSet<>();
        List<FieldName> names = new ArrayList<>();
        for (int field = 0; field < written.size(); field++) {
            names.add(new FieldName(
                    written.get(field), repaired.get(field), !seen.add(Sql.foldName(written.get(field)))));
        }
        return names;
    }

    /** Whether an option means this field. */
    boolean isCalled(String given) {
        return Sql.sameName(given, repaired) || (!repeated && Sql.sameName(given, written));
    }
}
