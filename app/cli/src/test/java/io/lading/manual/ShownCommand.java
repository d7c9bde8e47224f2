package io.lading.manual;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A command in a page's {@code console} block, and the output that the page shows below it.
 *
 * @param outputStart where that output starts in the page's text
 */
record ShownCommand(String command, String output, int outputStart) {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```console\n(.*?)^```$");

    /** A command follows "$ ", and goes on after a backslash or through a here-document that ends with EOF. */
    private static final Pattern COMMAND_AND_OUTPUT =
            Pattern.compile("(?m)^\\$ (.*<<'EOF'\n(?s:.*?)^EOF|(?:.*\\\\\n)*.*)\n((?:(?!\\$ ).*\n)*)");

    static List<ShownCommand> allIn(String page) {
        List<ShownCommand> commands = new ArrayList<>();
        for (Matcher block = BLOCK.matcher(page); block.find(); ) {
            Matcher found = COMMAND_AND_OUTPUT.matcher(page).region(block.start(1), block.end(1));
            while (found.find()) {
                commands.add(new ShownCommand(found.group(1), found.group(2), found.start(2)));
            }
        }
        return commands;
    }

    int outputEnd() {
        return outputStart + output.length();
    }
}
