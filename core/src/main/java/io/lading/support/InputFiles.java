package io.lading.support;

import io.lading.LadingException;
import io.lading.Message;
import io.lading.internal.source.file.InputResolver;
import io.lading.internal.source.file.SkippedFiles;
import io.lading.spi.InputFile;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Finds and reads files by the names and addresses that a load takes, for a program that prepares a job. */
public final class InputFiles {
    private InputFiles() {}

    /**
     * The files that a name stands for.
     *
     * @param names in the order in which a load would read them
     * @param notes which files were skipped, and why
     */
    public record FileListing(List<String> names, List<Message> notes) {}

    /**
     * Lists a file, a folder or a glob.
     *
     * @param ifStream the failure for a name that stands for a pipe or standard input, which cannot be listed
     */
    public static FileListing list(String name, Supplier<LadingException> ifStream) {
        SkippedFiles skipped = new SkippedFiles();
        List<InputFile> files = InputResolver.resolve(
                List.of(name),
                InputStream.nullInputStream(),
                () -> {
                    throw ifStream.get();
                },
                skipped);
        return new FileListing(files.stream().map(InputFile::name).toList(), skipped.notes());
    }

    /** The content of a file of at most 1 MiB, such as one that holds a password or keys. */
    public static byte[] readSmall(String name, Map<String, String> hadoopSettings) {
        return InputResolver.readSmall(name, hadoopSettings);
    }
}
