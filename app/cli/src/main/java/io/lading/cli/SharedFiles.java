package io.lading.cli;

import io.lading.Mode;
import io.lading.Option;
import io.lading.spi.ReadSettings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Writes an installation's {@code share} folder, for the build: the man page and the shell completion. */
public final class SharedFiles {
    private SharedFiles() {}

    public static void main(String[] args) throws IOException {
        write(Path.of(args[0], "man", "man1"), "lading.1", ManPage.text());
        write(Path.of(args[0], "bash-completion", "completions"), "lading", completion());
    }

    private static void write(Path folder, String name, String text) throws IOException {
        Files.writeString(Files.createDirectories(folder).resolve(name), text);
    }

    private static String completion() {
        CommandSpec lading = CommandSpec.create().name("lading");
        for (Command command : Command.values()) {
            CommandSpec specification = CommandSpec.create();
            command.options().forEach(option -> specification.addOption(specify(option)));
            if (command.operands.contains("|")) {
                specification.addPositional(PositionalParamSpec.builder()
                        .completionCandidates(List.of(command.operands.split("\\|")))
                        .build());
            } else if (command.operands.matches(".*(INPUT|JOB).*")) {
                specification.addPositional(files());
            }
            lading.addSubcommand(command.toString(), specification);
        }
        for (Door door : Door.values()) {
            lading.addSubcommand(door.toString(), CommandSpec.create().addPositional(files()));
        }
        return AutoComplete.bash("lading", new CommandLine(lading));
    }

    private static PositionalParamSpec files() {
        return PositionalParamSpec.builder().index("0..*").type(File[].class).build();
    }

    private static OptionSpec specify(Option option) {
        OptionSpec.Builder builder = OptionSpec.builder(option.toString()).paramLabel(option.name());
        if (option == Option.MODE) {
            builder.completionCandidates(
                    Arrays.stream(Mode.values()).map(Mode::word).toList());
        } else if (option == Option.FORMAT) {
            builder.completionCandidates(ReadSettings.FORMATS);
        }
        boolean isPath = option.label.matches("FILE.*|FOLDER|PATH");
        return builder.type(option.isFlag() ? boolean.class : isPath ? File.class : String.class)
                .build();
    }
}
