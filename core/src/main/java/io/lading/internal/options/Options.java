package io.lading.internal.options;

import io.lading.LadingException;
import io.lading.Option;
import io.lading.WrongCallException;
import io.lading.internal.server.login.Login;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Options and their values as text. Immutable. It may hold a password, so it prints only its names. */
public final class Options implements Serializable {
    public static final Options NONE = new Options(Map.of());

    private static final long serialVersionUID = 1L;
    private static final Set<Option> TAKE_URLS = Set.of(Option.TO, Option.ARG, Option.REPLICA, Option.NULL);

    /** Puts {@code convert.2} before {@code convert.10}. */
    private static final Comparator<String> BY_SUFFIX =
            Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

    private final EnumMap<Option, List<String>> given = new EnumMap<>(Option.class);

    private Options(Map<Option, List<String>> options) {
        options.forEach((option, values) -> given.put(option, List.copyOf(values)));
    }

    /** Refuses a repeated option that takes one value, and a URL where a later message would print it. */
    public static Options of(Map<Option, List<String>> options) {
        options.forEach((option, values) -> {
            if (!option.repeats && !option.isFlag() && values.size() > 1) {
                throw new WrongCallException(option + " is given more than once. Keep one.");
            }
            if (!TAKE_URLS.contains(option)) {
                refuseUrls(values);
            }
        });
        return new Options(options);
    }

    /**
     * Reads settings with one value for each name. A flag takes {@code true} or {@code false}, and an option is
     * repeated by a numbered suffix: {@code map.1}, {@code map.2}.
     *
     * @param known the options that the front door takes; any other name is a wrong call
     */
    public static Options named(Map<String, String> settings, List<Option> known) {
        List<String> names = new ArrayList<>(settings.keySet());
        names.sort(Comparator.comparing(name -> name.replaceFirst("^[^.]*", ""), BY_SUFFIX));
        Options options = NONE;
        for (String name : names) {
            options = options.plus(name.replaceFirst("\\.[0-9]+$", ""), settings.getOrDefault(name, ""), known);
        }
        return options;
    }

    /** Adds a value by its option's name, which is read as {@link Option#named} reads it. */
    public Options plus(String name, String value, List<Option> known) {
        Option option = Option.named(name).filter(known::contains).orElseThrow(() -> unknown(name, known));
        if (!option.isFlag()) {
            return plus(option, value);
        }
        if (OptionValues.choice(option, value.strip(), List.of("true", "false")).equals("true")) {
            return with(option);
        }
        return option == Option.HEADER ? with(Option.NO_HEADER) : without(option);
    }

    /** Adds a value to those that the option has. */
    public Options plus(Option option, String value) {
        List<String> values = new ArrayList<>(values(option));
        values.add(value);
        return with(option, values.toArray(String[]::new));
    }

    /** Sets an option in place of what it had. A flag takes no values. */
    public Options with(Option option, String... values) {
        Map<Option, List<String>> changed = new EnumMap<>(given);
        changed.put(option, List.of(values));
        return of(changed);
    }

    public Options without(Option option) {
        Map<Option, List<String>> changed = new EnumMap<>(given);
        changed.remove(option);
        return new Options(changed);
    }

    /** Each option's values, in the order of {@link Option}. A flag has none. */
    public Map<Option, List<String>> asMap() {
        return Collections.unmodifiableMap(given);
    }

    public Set<Option> given() {
        return Collections.unmodifiableSet(given.keySet());
    }

    public boolean has(Option option) {
        return given.containsKey(option);
    }

    public Optional<String> value(Option option) {
        return values(option).stream().findFirst();
    }

    /** The option's value, which must not be blank; null if it is not given. */
    @Nullable
    String name(Option option) {
        return value(option).map(text -> OptionValues.name(option, text)).orElse(null);
    }

    /** The characters that the option's value spells; null if it is not given. */
    @Nullable
    String characters(Option option) {
        return value(option).map(text -> OptionValues.characters(option, text)).orElse(null);
    }

    public Map<String, String> byColumn(Option option) {
        return OptionValues.byColumn(option, values(option));
    }

    public List<String> values(Option option) {
        return given.getOrDefault(option, List.of());
    }

    /** Any later message about such a file or table would print the URL's password. */
    public static void refuseUrls(List<String> values) {
        if (values.stream().anyMatch(Login::isUrl)) {
            throw new WrongCallException("A server's URL goes after --to.");
        }
    }

    @Override
    public String toString() {
        return given.keySet().toString();
    }

    private static LadingException unknown(String typed, List<Option> known) {
        // What follows the name may be a value, and so a password.
        String name = typed.replaceFirst("^-+", "").split("[^\\w.-]", 2)[0];
        return new WrongCallException("There is no option " + name + " here."
                + Spelling.hint(name, known.stream().map(Option::word).toList()));
    }
}
