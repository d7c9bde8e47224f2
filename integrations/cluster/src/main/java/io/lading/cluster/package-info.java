/**
 * Spreads a load over the machines of a cluster. An engine such as Spark implements {@link
 * io.lading.cluster.PacketDataset} and, for rows that it computes itself, {@link io.lading.cluster.ClusterSource}. It
 * then calls {@link io.lading.cluster.ClusterLoad} for one load, or {@link io.lading.cluster.EpochLoader} for the
 * micro-batches of a streaming query.
 *
 * <p>The load runs on the driver as it does in one process, with two steps replaced. {@code ClusterPasses} has tasks
 * infer the types and check the rows, one task for each <em>partition</em> of the input. {@code ClusterSender} has
 * tasks fill the work table in <em>parts</em>, each one transaction, if their order cannot matter. Otherwise the driver
 * fetches the checked rows and writes them itself.
 */
@NullMarked
package io.lading.cluster;

import org.jspecify.annotations.NullMarked;
