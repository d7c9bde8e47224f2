package io.lading.internal.compat.hop;

import io.lading.RefusedException;
import io.lading.internal.compat.JobFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Lists the files that an input step names. One that is absent is refused, required or not. */
final class InputStepFiles {
    private final XmlElement step;
    private final HopVariables variables;
    private final List<String> files = new ArrayList<>();

    private InputStepFiles(XmlElement step, HopVariables variables) {
        this.step = step;
        this.variables = variables;
    }

    static List<String> of(XmlElement step, HopVariables variables) {
        InputStepFiles list = new InputStepFiles(step, variables);
        if (HopPipeline.isCsvInput(step)) {
            list.add(variables.resolve(step, "filename"), "", "", false);
        } else {
            list.addAll(step.child("file"));
            step.child("files").children("file").forEach(list::addAll);
        }
        if (list.files.isEmpty()) {
            throw new RefusedException("Step \"" + step.text("name") + "\" names no file.");
        }
        Set<String> seen = new HashSet<>();
        for (String file : list.files) {
            if (!seen.add(file)) {
                throw HopPipeline.unsupported(step, "the file " + file + " twice");
            }
        }
        return list.files;
    }

    /** Older files repeat the elements within one parent, paired by position. */
    private void addAll(XmlElement parent) {
        for (int i = 0; i < parent.children("name").size(); i++) {
            List<XmlElement> subfolders = parent.children("include_subfolders");
            add(
                    nth(parent, "name", i),
                    nth(parent, "filemask", i),
                    nth(parent, "exclude_filemask", i),
                    i < subfolders.size() && subfolders.get(i).isOn());
        }
    }

    private String nth(XmlElement parent, String name, int index) {
        List<XmlElement> all = parent.children(name);
        return index < all.size() ? variables.resolve(all.get(index).text(), "<" + name + ">") : "";
    }

    private void add(String given, String mask, String exclusion, boolean subfolders) {
        if (given.isBlank()) {
            return;
        }
        String name = JobFiles.withoutFileScheme(given);
        boolean masked = !mask.isEmpty() || !exclusion.isEmpty();
        if (JobFiles.isRemote(name)) {
            if (masked) {
                throw HopPipeline.unsupported(step, "a <filemask> on a folder that is not on this machine");
            }
            files.add(name);
            return;
        }
        Path path = Path.of(name).toAbsolutePath().normalize();
        if (masked && Files.isDirectory(path)) {
            addMatches(path, mask, exclusion, subfolders);
        } else if (mask.isEmpty() && Files.exists(path) && !Files.isDirectory(path)) {
            files.add(path.toString());
        } else {
            throw new RefusedException(path + (mask.isEmpty() ? ": no such file." : ": no such folder."));
        }
    }

    private void addMatches(Path folder, String mask, String exclusion, boolean subfolders) {
        try (Stream<Path> all = Files.walk(folder, subfolders ? Integer.MAX_VALUE : 1, FileVisitOption.FOLLOW_LINKS)) {
            Predicate<String> wanted = Pattern.compile(mask.isEmpty() ? ".*" : mask)
                    .asMatchPredicate()
                    .and(Pattern.compile(exclusion).asMatchPredicate().negate());
            List<String> found = all.filter(Files::isRegularFile)
                    .filter(file -> wanted.test(String.valueOf(file.getFileName())))
                    .map(Path::toString)
                    .sorted()
                    .toList();
            if (found.isEmpty()) {
                throw new RefusedException(folder + ": no file's name matches " + mask + ".");
            }
            files.addAll(found);
        } catch (PatternSyntaxException e) {
            throw new RefusedException(
                    "A file mask is a regular expression, such as .*\\.csv, and " + e.getPattern() + " is none.");
        } catch (IOException | UncheckedIOException e) {
            throw new RefusedException("Cannot list " + folder + ": " + e.getMessage() + ".");
        }
    }
}
