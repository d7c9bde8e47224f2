package io.lading.internal.compat.sqoop;

import io.lading.WrongCallException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Replaces each {@code --options-file} by its words. No message quotes a line, which may be a password. */
final class OptionsFiles {
    private static final String OPTION = "--options-file";

    private OptionsFiles() {}

    static List<String> expand(List<String> words) {
        List<String> expanded = new ArrayList<>();
        for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
            String word = rest.next();
            if (!word.equals(OPTION)) {
                expanded.add(word);
            } else if (rest.hasNext()) {
                expanded.addAll(read(rest.next()));
            } else {
                throw new WrongCallException(OPTION + " needs a value.");
            }
        }
        return expanded;
    }

    private static List<String> read(String file) {
        List<String> lines;
        try {
            lines = Files.readString(Path.of(file))
                    .replaceFirst("^\uFEFF", "")
                    .lines()
                    .toList();
        } catch (IOException e) {
            throw new WrongCallException("Cannot read the options file " + file + " as UTF-8 text.");
        }
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        boolean continues = false;
        for (int index = 0; index < lines.size(); index++) {
            String line = lines.get(index).trim();
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            String place = file + ", line " + (index + 1);
            continues = line.endsWith("\\");
            word.append(line, 0, line.length() - (continues ? 1 : 0));
            if (!continues) {
                words.add(unquoted(word.toString(), place));
                word.setLength(0);
            } else if (!word.isEmpty() && isQuote(word.charAt(0))) {
                throw new WrongCallException(place + ": a quoted value cannot go on to the next line.");
            }
        }
        if (continues) {
            throw new WrongCallException(file + " ends with a backslash, and no line follows.");
        }
        return words;
    }

    private static String unquoted(String word, String place) {
        char first = word.charAt(0);
        char last = word.charAt(word.length() - 1);
        if (isQuote(first) && first == last && word.length() > 1) {
            return word.substring(1, word.length() - 1);
        }
        if (isQuote(first) || (isQuote(last) && !word.matches(".*=\\s*([\"']).*\\1"))) {
            throw new WrongCallException(place + ": a quote stands at only one end.");
        }
        return word;
    }

    private static boolean isQuote(char character) {
        return character == '"' || character == '\'';
    }
}
