package io.lading.cluster;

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

/** A job's options without the login. Tasks read the input by them, which needs no server. */
record SerializableOptions(Options options) implements Serializable {
    private static final class NoServer implements ServerAddress {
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
        return new SerializableOptions(all.filter(option -> option.group != Option.Group.LOGIN
                && option != Option.TO
                && option != Option.REPLICA
                && option != Option.MAX_LAG));
    }

    Job job(String... inputs) {
        return Jobs.from(options, List.of(inputs), new JobServers(new NoServer(), List.of()), Map.of());
    }
}
