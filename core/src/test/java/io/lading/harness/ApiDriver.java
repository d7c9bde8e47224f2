package io.lading.harness;

import io.lading.Bill;
import io.lading.JobReport;
import io.lading.Lading;
import io.lading.LadingException;
import io.lading.LoadJob;
import io.lading.Message;
import io.lading.MultiTableJob;
import io.lading.Option;
import io.lading.Options;
import io.lading.ProgressListener;
import io.lading.Reject;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Runs {@code load}, {@code plan} and {@code verify} through the public API. Standard output gets the report's JSON, and
 * standard error what the listener heard, the error, and a failed job's first rejects.
 */
public class ApiDriver implements JobDriver {
    /** A command, with its words sorted into inputs and options. */
    protected record ParsedCommand(
            String name, List<String> inputs, Options options, InputStream in, PrintStream err) {}

    @Override
    public int run(
            List<String> words, Map<String, String> environment, InputStream in, PrintStream out, PrintStream err) {
        JobReport report;
        try {
            ParsedCommand command = parse(words, in, err);
            Lading lading = Lading.to(command.options().value(Option.TO).orElseThrow())
                    .withEnvironment(environment)
                    .reportingTo(new PrintingListener(err, words.contains("--quiet")));
            report = run(lading, command);
        } catch (LadingException e) {
            report = List.of("plan", "verify").contains(words.get(0))
                    ? JobReport.of(e)
                    : JobReport.ofUnstartedLoad("", e);
        }
        report.error().ifPresent(err::println);
        out.println(report.toJson());
        return report.status().exitStatus();
    }

    /** A module that has further commands overrides this. */
    protected JobReport run(Lading lading, ParsedCommand command) {
        LoadJob job = LoadJob.of(command.options());
        for (String input : command.inputs()) {
            job = input.equals("-") ? job.fromStandardInput(command.in()) : job.from(input);
        }
        boolean tablePerFile = command.options().has(Option.TABLE_PER_FILE);
        return switch (command.name()) {
            case "load" ->
                tablePerFile ? JobReport.of(tables(lading, job, command).load()) : report(lading.tryLoad(job), command);
            case "plan" -> tablePerFile ? tables(lading, job, command).plan() : JobReport.of(lading.plan(job));
            case "verify" -> tablePerFile ? tables(lading, job, command).verify() : JobReport.of(lading.verify(job));
            default -> throw new IllegalArgumentException("This module's tests cannot run " + command.name());
        };
    }

    protected static JobReport report(Bill bill, ParsedCommand command) {
        if (bill.failure() != null) {
            for (Reject reject : bill.firstRejects()) {
                command.err()
                        .printf(
                                "%s, line %d: %s %s%n",
                                reject.source(), reject.line(), reject.reason(), reject.remedy());
            }
        }
        return JobReport.of(bill);
    }

    private static MultiTableJob tables(Lading lading, LoadJob job, ParsedCommand command) {
        return lading.tablePerFile(job).reportingTo(new MultiTableJob.TableListener() {
            @Override
            public void found(List<String> tables, List<Message> notes) {
                notes.forEach(command.err()::println);
            }
        });
    }

    private static ParsedCommand parse(List<String> words, InputStream in, PrintStream err) {
        List<String> inputs = new ArrayList<>();
        Options options = Options.NONE;
        for (Iterator<String> rest = words.listIterator(1); rest.hasNext(); ) {
            String word = rest.next();
            if (!word.startsWith("--")) {
                inputs.add(word);
            } else if (!word.equals("--json") && !word.equals("--quiet")) {
                String[] parts = word.split("=", 2);
                Option option = Option.named(parts[0])
                        .orElseThrow(() -> new IllegalArgumentException("The API has no option " + parts[0]));
                options = option.isFlag()
                        ? options.with(option)
                        : options.plus(option, parts.length > 1 ? parts[1] : rest.next());
            }
        }
        return new ParsedCommand(words.get(0), inputs, options, in, err);
    }

    private record PrintingListener(PrintStream err, boolean onlyWarnings) implements ProgressListener {
        @Override
        public void say(String sentence) {
            if (!onlyWarnings) {
                warn(sentence);
            }
        }

        @Override
        public void warn(String sentence) {
            err.println(sentence);
        }
    }
}
