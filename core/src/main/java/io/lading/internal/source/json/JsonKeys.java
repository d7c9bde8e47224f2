package io.lading.internal.source.json;

import io.lading.Message;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The keys that are known to be in a file, in the order in which they first stand there. Each is a field. */
final class JsonKeys {
    static final int UNKNOWN = -1;

    /** Keeps a batch's cells to a few megabytes, however sparse its rows are. */
    private static final int MAX_CELLS = 1 << 18;

    private final String[] names;
    private final Map<String, Integer> fieldByName = new HashMap<>();
    private final List<String> joinedNames = new ArrayList<>();

    JsonKeys(Collection<String> names) {
        this.names = names.toArray(new String[0]);
        for (String name : names) {
            fieldByName.put(name, fieldByName.size());
        }
    }

    /** These keys, with each group of fields as one, which has the name of its first. */
    JsonKeys joining(List<List<Integer>> groups) {
        Map<String, String> firstByLater = new LinkedHashMap<>();
        for (List<Integer> group : groups) {
            group.stream().skip(1).forEach(later -> firstByLater.put(names[later], names[group.get(0)]));
        }
        JsonKeys joined = new JsonKeys(
                names().stream().filter(name -> !firstByLater.containsKey(name)).toList());
        firstByLater.forEach((later, first) -> {
            joined.fieldByName.put(later, joined.field(first, 0));
            joined.joinedNames.add(later);
        });
        return joined;
    }

    /** Sentences on the keys that were joined. */
    List<Message> notes() {
        return joinedNames.stream()
                .map(name -> Message.of("Read the key \"" + name + "\" as \"" + names[field(name, 0)]
                        + "\", since they differ only in case."))
                .toList();
    }

    List<String> joinedNames() {
        return joinedNames;
    }

    List<String> names() {
        return List.of(names);
    }

    int count() {
        return names.length;
    }

    int maxRowsInBatch() {
        return MAX_CELLS / Math.max(1, names.length);
    }

    /** @param likely the field to try first, since most rows have their keys in one order */
    int field(String name, int likely) {
        return likely < names.length && names[likely].equals(name) ? likely : fieldByName.getOrDefault(name, UNKNOWN);
    }
}
