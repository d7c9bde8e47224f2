package io.lading.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.Bill;
import io.lading.LadingException;
import io.lading.Option;
import io.lading.WrongCallException;
import io.lading.internal.job.Job;
import io.lading.internal.load.Loader;
import io.lading.internal.scratch.DiskFailure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The file that {@code --report} names. Without that option it does nothing. */
final class ReportFile {
    private final @Nullable Path path;
    private final Arguments arguments;
    private final Shell shell;
    private final List<Bill> bills = new ArrayList<>();

    private ReportFile(@Nullable Path path, Arguments arguments, Shell shell) {
        this.path = path;
        this.arguments = arguments;
        this.shell = shell;
    }

    /** Finds out now, and not after hours of loading, whether the file can be written. */
    static ReportFile of(Arguments arguments, Shell shell) {
        String name = arguments.value(Option.REPORT).orElse(null);
        if (name == null) {
            return new ReportFile(null, arguments, shell);
        }
        // In "--report a.csv b.csv" the first input would be overwritten.
        if (!name.matches("(?is).*\\.html?")) {
            throw new WrongCallException("--report takes a file whose name ends in .html, not " + name + ".");
        }
        Path path = Path.of(name);
        Path place = path.toAbsolutePath().normalize();
        for (String input : arguments.operands()) {
            if (place.startsWith(Path.of(input).toAbsolutePath().normalize())) {
                throw new WrongCallException("--report names a file within the input, " + input
                        + ", where the next load would take it for rows. Name one elsewhere.");
            }
        }
        try {
            boolean existed = Files.exists(path, LinkOption.NOFOLLOW_LINKS);
            Files.write(path, new byte[0], StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            if (!existed) {
                Files.delete(path);
            }
        } catch (IOException e) {
            throw new WrongCallException("--report names " + name + ", which cannot be written: " + obstacle(place));
        }
        return new ReportFile(path, arguments, shell);
    }

    private static String obstacle(Path file) {
        Path folder = file.getParent();
        if (folder != null && !Files.isDirectory(folder)) {
            return "there is no folder " + folder + ".";
        }
        return Files.isDirectory(file) ? "it is a folder." : "the permissions or the disk forbid it.";
    }

    void add(Job job, Bill bill, Progress progress) {
        if (path == null) {
            return;
        }
        LadingException failure = bill.failure();
        boolean stoppedByRows = failure != null
                && failure.kind() == LadingException.Kind.REFUSED
                && !bill.firstRejects().isEmpty();
        bills.add(
                stoppedByRows
                        ? bill.withProfile(Loader.ofFiles(job, InputStream.nullInputStream(), progress)
                                .profileRefused(bill))
                        : bill);
        progress.rest();
    }

    /** A load that is done stays done even if its report is lost. */
    void write() {
        if (path == null) {
            return;
        }
        EarlierReport earlier = EarlierReport.read(path, bills);
        boolean isKept =
                bills.stream().allMatch(bill -> earlier.sectionFor(bill).isPresent());
        try {
            if (!isKept) {
                Files.write(path, ReportPage.of(bills, earlier).getBytes(UTF_8));
            }
            if (!arguments.has(Option.QUIET) && !arguments.has(Option.JSON)) {
                shell.tell("");
                shell.tell((isKept ? "The earlier load's report is still in " : "The report is in ") + path + ".");
            }
        } catch (IOException e) {
            // Half a page would pass for a whole one.
            if (Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS) && Files.isWritable(path)) {
                path.toFile().delete();
            }
            shell.tell("lading: "
                    + DiskFailure.of("the report", path, e, "--report").getMessage());
        }
    }
}
