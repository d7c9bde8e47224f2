package io.lading.internal.cluster;

import io.lading.Option;
import io.lading.Options;
import io.lading.internal.job.Job;
import io.lading.internal.job.ServerAddress;
import io.lading.internal.options.JobServers;
import io.lading.internal.options.Jobs;
import java.io.Serializable;
import java.sql.Connection;
import java.util.List;
import java.util.Map;

/** A job's options for another JVM, which reads by them and needs no server for that. */
record SerializableOptions(Options options) implements Serializable {
    private static final class Nowhere implements ServerAddress {
        @Override
        public String name() {
            return "";
        }

        @Override
        public Connection connect(boolean localInfile) {
            throw new IllegalStateException("Reading takes no connection");
        }
    }

    static SerializableOptions of(Options all) {
        Options kept = all.without(Option.TO).without(Option.REPLICA).without(Option.MAX_LAG);
        for (Option option : all.given()) {
            kept = option.group == Option.Group.LOGIN ? kept.without(option) : kept;
        }
        return new SerializableOptions(kept);
    }

    Job job(String... inputs) {
        return Jobs.from(options, List.of(inputs), new JobServers(new Nowhere(), List.of()), Map.of());
    }
}
