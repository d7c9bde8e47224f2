package io.lading.spark.tests;

import java.io.IOException;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.api.java.UDF1;

/** Functions that executors run. */
final class FaultUdfs {
    private FaultUdfs() {}

    /** Passes numbers on, but fails at one: always, or in a task's first attempt. */
    static final class FailAt implements UDF1<Long, Long> {
        private static final long serialVersionUID = 1L;

        private final long number;
        private final boolean always;

        FailAt(long number, boolean always) {
            this.number = number;
            this.always = always;
        }

        @Override
        public Long call(Long given) throws IOException {
            if (given == number && (always || TaskContext.get().attemptNumber() == 0)) {
                throw new IOException("the source is away");
            }
            return given;
        }
    }

    /** Gives another number in each stage that computes it. */
    static final class Stage implements UDF1<Long, Long> {
        private static final long serialVersionUID = 1L;

        @Override
        public Long call(Long given) {
            return (long) TaskContext.get().stageId();
        }
    }
}
