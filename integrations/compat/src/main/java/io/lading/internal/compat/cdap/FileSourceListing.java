package io.lading.internal.compat.cdap;

import io.lading.RefusedException;
import io.lading.internal.compat.JobFiles;
import io.lading.internal.compat.TranslatedJob;
import io.lading.support.InputFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Lists the files that a File source reads. */
record FileSourceListing(CdapStage stage) {
    private static final String NO_ROWS = "/dev/null";

    List<String> list(TranslatedJob.Builder load) {
        String given = JobFiles.withoutFileScheme(stage.required("path"));
        boolean remote = JobFiles.isRemote(given);
        String path = remote
                ? given.replaceFirst("/+$", "")
                : Path.of(given).toAbsolutePath().normalize().toString();
        if (!remote) {
            stage.reportWithoutEffect(load, "fileSystemProperties");
        }
        boolean recursive = stage.flag("recursive");
        Pattern wanted = fileRegex();
        if (stage.flag("ignoreNonExistingFolders")
                && !remote
                && !path.matches(".*[*?\\[{].*")
                && Files.notExists(Path.of(path))) {
            load.notice(path + " does not exist, so there are no rows, as ignoreNonExistingFolders allows.");
            return List.of(NO_ROWS);
        }
        InputFiles.FileListing all = InputFiles.list(path, () -> stage.invalid("path", "a file or folder"));
        all.notes().forEach(note -> load.notice(note.toString()));
        List<String> kept = all.names().stream()
                .filter(name -> recursive || depth(name) <= depth(path) + 1)
                .filter(name -> wanted.matcher(name).matches()
                        || wanted.matcher("file:" + name).matches())
                .toList();
        if (kept.isEmpty()) {
            throw new RefusedException(path + ": fileRegex and recursive leave no file to load.");
        }
        return kept;
    }

    private Pattern fileRegex() {
        try {
            return Pattern.compile(stage.text("fileRegex", "(?s).*"));
        } catch (PatternSyntaxException e) {
            throw stage.invalid("fileRegex", "a regular expression, such as .*\\.csv");
        }
    }

    private static long depth(String path) {
        return path.chars().filter(character -> character == '/').count();
    }
}
