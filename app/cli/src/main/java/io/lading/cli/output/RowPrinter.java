package io.lading.cli.output;

import io.lading.support.ControlCharacters;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints rows as they come: lined up if a person is watching and they are few, else with tabs between. */
public final class RowPrinter {
    private static final int MAX_ALIGNED_ROWS = 1000;
    private static final int MAX_ALIGNED_CHARACTERS = 1 << 20;

    private final CommandEnvironment env;
    private final List<List<@Nullable String>> held = new ArrayList<>();
    private boolean aligns;
    private long heldCharacters;

    public RowPrinter(CommandEnvironment env, boolean aligns, List<String> names) {
        this.env = env;
        this.aligns = aligns;
        print(new ArrayList<@Nullable String>(names));
    }

    public void print(List<@Nullable String> row) {
        if (!aligns) {
            printWithTabs(row);
            return;
        }
        held.add(row);
        for (String cell : row) {
            heldCharacters += cell == null ? 0 : cell.length();
        }
        if (held.size() > MAX_ALIGNED_ROWS + 1 || heldCharacters > MAX_ALIGNED_CHARACTERS) {
            aligns = false;
            held.forEach(this::printWithTabs);
            held.clear();
        }
    }

    public void finish() {
        List<List<String>> rows = new ArrayList<>();
        for (List<@Nullable String> row : held) {
            List<String> cells = new ArrayList<>();
            for (String cell : row) {
                cells.add(cell == null ? "NULL" : quotedIfUnclear(cell.replace("\\", "\\\\")));
            }
            rows.add(cells);
            if (rows.size() == 1) {
                rows.add(cells.stream().map(name -> "-".repeat(name.length())).toList());
            }
        }
        AlignedRows.align(rows).forEach(env::print);
    }

    private static String quotedIfUnclear(String text) {
        boolean unclear = text.equals("NULL") || text.startsWith("\"") || !text.equals(text.strip());
        return unclear ? "\"" + text + "\"" : text;
    }

    private void printWithTabs(List<@Nullable String> row) {
        StringBuilder line = new StringBuilder();
        for (String cell : row) {
            line.append(cell == null ? "\\N" : ControlCharacters.escape(cell.replace("\\", "\\\\")))
                    .append('\t');
        }
        line.setCharAt(line.length() - 1, '\n');
        env.out().print(line);
    }
}
