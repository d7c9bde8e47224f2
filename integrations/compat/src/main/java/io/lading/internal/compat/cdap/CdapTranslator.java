package io.lading.internal.compat.cdap;

import io.lading.WrongCallException;
import io.lading.internal.compat.ArgumentIterator;
import io.lading.internal.compat.JobTranslator;
import io.lading.internal.compat.TranslatedJob;
import io.lading.internal.compat.TranslationContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** {@code lading cdap}, which runs an exported pipeline. */
public final class CdapTranslator implements JobTranslator {
    private static final String BATCH_SIZE = "io.cdap.plugin.db.output.commit.batch.size";

    @Override
    public String name() {
        return "cdap";
    }

    @Override
    public String help() {
        return """
                Usage: lading cdap PIPELINE.json [options]

                Runs an exported CDAP pipeline from a File source to a MariaDB or MySQL sink.
                See docs/reference/other-tools.md.

                  --arg NAME=VALUE    A runtime argument, for ${NAME}. It can be repeated.
                  --secure-file FILE  Lines of NAME=VALUE, for ${secure(NAME)}. The environment variable
                                      CDAP_SECURE_NAME does the same.
                """;
    }

    @Override
    public TranslatedJob translate(List<String> given, TranslationContext context) {
        List<String> files = new ArrayList<>();
        Map<String, String> arguments = new HashMap<>();
        SecureStore store = new SecureStore(context.environment());
        for (ArgumentIterator words = new ArgumentIterator(given); words.hasNext(); ) {
            String word = words.next();
            if (word.equals("--arg")) {
                Map.Entry<String, String> argument = ArgumentIterator.pair(words.value(), word);
                arguments.put(argument.getKey(), argument.getValue());
            } else if (word.equals("--secure-file")) {
                store.read(Path.of(words.value()));
            } else if (word.startsWith("-")) {
                throw new WrongCallException("lading cdap does not take " + ArgumentIterator.withoutValue(word)
                        + ". See lading cdap --help.");
            } else {
                files.add(word);
            }
        }
        if (files.size() != 1) {
            throw new WrongCallException("Name one exported pipeline: lading cdap PIPELINE.json.");
        }
        TranslatedJob.Builder load = TranslatedJob.builder();
        CdapPipeline pipeline = CdapPipeline.read(Path.of(files.get(0)), new CdapMacros(arguments, store), load);
        CdapSchema schema = CdapSchema.parse(pipeline.source().required("schema"));
        CdapSchema loaded = new SinkStage(pipeline.sink()).translate(schema, load);
        new FileSourceStage(pipeline.source()).translate(schema, loaded, load);
        pipeline.source().refuseUnread();
        pipeline.sink().refuseUnread();
        if (arguments.containsKey(BATCH_SIZE)) {
            load.withoutEffect(BATCH_SIZE);
        }
        return load.build();
    }
}
