package io.lading.internal.job;

import java.util.List;

/** The user's own SQL that runs once before a job's first table, and once after its last. */
public record JobStatements(List<String> before, List<String> after) {}
