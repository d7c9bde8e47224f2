/**
 * Helpers for a program that puts Lading before users, as the command line, Kafka Connect and Spark do: it checks and
 * prints names, logins, JSON and failures as Lading does. A program that only loads data needs none of them.
 */
@NullMarked
package io.lading.support;

import org.jspecify.annotations.NullMarked;
