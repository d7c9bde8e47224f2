/** The Kafka Connect sink. Only {@link io.lading.connect.LadingSinkConnector}'s name and settings are public. */
@NullMarked
package io.lading.connect;

import org.jspecify.annotations.NullMarked;
