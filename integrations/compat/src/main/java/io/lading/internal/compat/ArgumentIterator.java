package io.lading.internal.compat;

import io.lading.WrongCallException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Walks a command line whose options take a value as the next word or after an equals sign. */
public final class ArgumentIterator {
    private final Iterator<String> rest;
    private String name = "";
    private @Nullable String attached;

    public ArgumentIterator(List<String> words) {
        rest = words.iterator();
    }

    public boolean hasNext() {
        return rest.hasNext();
    }

    /** The next option's name, or a word that is no option. */
    public String next() {
        String word = rest.next();
        String[] nameAndValue = word.startsWith("-") ? word.split("=", 2) : new String[] {word};
        name = nameAndValue[0];
        attached = nameAndValue.length == 2 ? nameAndValue[1] : null;
        return name;
    }

    public String value() {
        if (attached == null && !rest.hasNext()) {
            throw new WrongCallException(name + " needs a value.");
        }
        return attached == null ? rest.next() : attached;
    }

    /** An unknown option as a message may name it: not the rest of {@code -pSECRET} or {@code --password SECRET}. */
    public static String withoutValue(String option) {
        return option.startsWith("-p") ? "-p" : option.split("[^\\w-]", 2)[0];
    }

    /** Splits {@code NAME=VALUE}. A message never shows it, since it may hold a password. */
    public static Map.Entry<String, String> pair(String text, String option) {
        int equals = text.indexOf('=');
        if (equals < 1) {
            throw new WrongCallException(option + " takes NAME=VALUE.");
        }
        return Map.entry(text.substring(0, equals).strip(), text.substring(equals + 1));
    }
}
