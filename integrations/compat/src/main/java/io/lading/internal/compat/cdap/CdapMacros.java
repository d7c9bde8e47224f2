package io.lading.internal.compat.cdap;

import io.lading.RefusedException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Expands CDAP's macros, inner ones first. An argument's value is expanded in turn; a secret never is. */
final class CdapMacros {
    private static final Pattern FUNCTION = Pattern.compile("(?s)([^(]*)\\((.*)\\)");
    private static final int MAX_DEPTH = 10;

    private final Map<String, String> arguments;
    private final SecureStore store;
    private final LogicalStartTime start;

    CdapMacros(Map<String, String> arguments, SecureStore store) {
        this.arguments = arguments;
        this.store = store;
        start = new LogicalStartTime(arguments);
    }

    /** @param hidden whether no output shows the property */
    String expand(String text, String property, boolean hidden) {
        return expand(text, property, hidden, 0);
    }

    private String expand(String text, String property, boolean hidden, int level) {
        Deque<StringBuilder> outer = new ArrayDeque<>();
        StringBuilder current = new StringBuilder();
        int at = 0;
        while (at < text.length()) {
            if (text.startsWith("${", at)) {
                outer.push(current);
                current = new StringBuilder();
                at++;
            } else if (text.charAt(at) == '}' && !outer.isEmpty()) {
                String macro = current.toString().strip();
                current = outer.pop();
                current.append(valueOf(macro, property, hidden && outer.isEmpty(), level));
            } else {
                current.append(text.charAt(at));
            }
            at++;
        }
        if (!outer.isEmpty()) {
            throw new RefusedException("A macro in " + property + " lacks its closing brace.");
        }
        return current.toString();
    }

    private String valueOf(String macro, String property, boolean hidden, int level) {
        if (level == MAX_DEPTH) {
            throw new RefusedException("The macros in " + property + " go more than " + MAX_DEPTH + " levels deep.");
        }
        Matcher function = FUNCTION.matcher(macro);
        String argument = arguments.get(macro);
        if (!function.matches()) {
            if (argument == null) {
                throw new RefusedException(property + " uses ${" + macro + "}, which has no value. Give it with --arg "
                        + macro + "=VALUE.");
            }
            return expand(argument, property, hidden, level + 1);
        }
        String name = function.group(1).strip();
        if (name.equals("logicalStartTime")) {
            return start.format(function.group(2));
        }
        if (!name.equals("secure")) {
            throw new RefusedException(property + " uses the macro function " + name
                    + "(), which Lading does not support. It has secure() and logicalStartTime().");
        }
        if (argument == null && !hidden) {
            throw new RefusedException(property + " uses " + macro + ", but only passwords are kept out of bills and"
                    + " messages. If this value may be shown, give it with --arg '" + macro + "=VALUE'.");
        }
        return argument == null ? store.get(function.group(2).strip()) : argument;
    }
}
