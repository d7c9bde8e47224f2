package io.lading.internal.server;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's generated columns, constant defaults and CHECKs, as SQL over a row that is not in the table yet. */
public record TableExpressions(Table table) {
    private static final String TEXT = "'(?:[^'\\\\]|\\\\.|'')*+'";
    /** A text, or a name in group 1. Patterns match these first, so that they find nothing inside quotes. */
    private static final String QUOTED = TEXT + "|`((?:[^`]|``)*+)`";

    private static final Pattern NAME = Pattern.compile(QUOTED);
    private static final Pattern BRACKET = Pattern.compile(QUOTED + "|[()]");
    private static final Pattern GENERATED = Pattern.compile(QUOTED + "|( GENERATED ALWAYS AS )");
    private static final Pattern CHECK = Pattern.compile(QUOTED + "|( CHECK )");
    private static final Pattern CONSTANT_DEFAULT =
            Pattern.compile(QUOTED + "| DEFAULT (" + TEXT + "|-?[\\d.]++(?!\\S))");

    /** The columns that a row needs values for to tell these: themselves, or what a generated one is computed from. */
    public List<String> inputsOf(List<String> columns) {
        return columns.stream()
                .flatMap(name -> {
                    String expression = generation(name);
                    return (expression == null ? List.of(name) : inputsOf(columnsIn(expression))).stream();
                })
                .distinct()
                .toList();
    }

    public boolean isGenerated(String name) {
        Column column = table.column(name);
        return column != null && column.generated();
    }

    public List<String> withoutGenerated(List<String> columns) {
        return columns.stream().filter(name -> !isGenerated(name)).toList();
    }

    private @Nullable String generation(String name) {
        if (!isGenerated(name) || table.definition().isView()) {
            return null;
        }
        return bracketsAfter(GENERATED, attributes(name)).stream().findFirst().orElse(null);
    }

    /** The value that the server would give a generated column. {@code values} has the SQL for each of its inputs. */
    public String generatedValue(String column, UnaryOperator<String> values) {
        return cast(bind(requireNonNull(generation(column)), values), column);
    }

    /** Null unless the column's default is a constant other than NULL. */
    public @Nullable String constantDefault(String column) {
        if (table.column(column) == null || table.definition().isView()) {
            return null;
        }
        return CONSTANT_DEFAULT
                .matcher(attributes(column))
                .results()
                .filter(found -> found.group(2) != null)
                .map(found -> found.group(2))
                .findFirst()
                .orElse(null);
    }

    /** The condition of each CHECK that the server enforces, in brackets. */
    public List<String> checks() {
        return table.definition()
                .sql()
                .lines()
                .filter(line -> !table.definition().isView() && !line.contains("NOT ENFORCED */"))
                .flatMap(line -> bracketsAfter(CHECK, line).stream())
                .toList();
    }

    public List<String> columnsIn(String expression) {
        return NAME.matcher(expression)
                .results()
                .flatMap(token -> Stream.ofNullable(columnOf(token)))
                .distinct()
                .toList();
    }

    /** An expression of the table's, with the SQL that {@code values} gives in place of each column. */
    public String bind(String expression, UnaryOperator<String> values) {
        return NAME.matcher(expression).replaceAll(token -> {
            String column = columnOf(token);
            return Matcher.quoteReplacement(
                    column == null
                            ? token.group()
                            : isGenerated(column)
                                    ? generatedValue(column, values)
                                    : cast(values.apply(column), column));
        });
    }

    private @Nullable String columnOf(MatchResult token) {
        Column column =
                token.group(1) == null ? null : table.column(token.group(1).replace("``", "`"));
        return column == null ? null : column.name();
    }

    /** A literal or a result must round and compare as it would once the column holds it. */
    private String cast(String value, String column) {
        ColumnType type = requireNonNull(table.column(column)).type();
        if (type.collation() != null) {
            return "(CONVERT(" + value + " USING " + type.characterSet() + ") COLLATE " + type.collation() + ")";
        }
        if (type.isInteger() || type.name().equals("year")) {
            return "CAST(CAST(" + value + " AS DECIMAL(65)) AS " + (type.isUnsigned() ? "UNSIGNED)" : "SIGNED)");
        }
        return switch (type.name()) {
            case "decimal" -> "CAST(" + value + " AS DECIMAL(" + type.size() + ", " + type.scale() + "))";
            case "datetime", "timestamp" -> "CAST(" + value + " AS DATETIME(" + type.size() + "))";
            case "time" -> "CAST(" + value + " AS TIME(" + type.size() + "))";
            case "date", "float", "double" -> "CAST(" + value + " AS " + type.name() + ")";
            default -> "(" + value + ")";
        };
    }

    private String attributes(String column) {
        return table.definition().attributesOf(requireNonNull(table.column(column)));
    }

    /** The bracketed SQL that follows each match of a pattern's group 2. */
    private static List<String> bracketsAfter(Pattern keyword, String line) {
        List<String> found = new ArrayList<>();
        Matcher start = keyword.matcher(line);
        while (start.find()) {
            Matcher token = BRACKET.matcher(line).region(start.end(), line.length());
            int depth = 0;
            while (start.group(2) != null && token.find()) {
                depth += token.group().equals("(") ? 1 : token.group().equals(")") ? -1 : 0;
                if (depth == 0) {
                    found.add(line.substring(start.end(), token.end()));
                    break;
                }
            }
        }
        return found;
    }
}
