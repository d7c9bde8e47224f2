package io.lading.endtoend.faults.seeded;

import io.lading.endtoend.faults.ChildProcess;
import io.lading.endtoend.faults.seeded.FaultKind.Topology;
import io.lading.endtoend.faults.seeded.RecordedStatements.StatementPoint;
import io.lading.testkit.FaultProxy;
import io.lading.testkit.FaultProxy.Moment;
import io.lading.testkit.TestServer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Brings about the faults of one round, one at a time, from a proxy that all its runs go through. Statements and bytes
 * are counted across runs and retries, so a fault may also hit the recovery from another.
 */
final class FaultInjector implements AutoCloseable {
    /** The most changes that a server loses. */
    private static final int LONGEST_LOSS = 12;

    private final CrashableServers servers;
    private final Topology topology;
    private final boolean localInfile;
    private final Consumer<String> story;
    private final FaultProxy proxy;
    private final List<FaultKind> waiting = new ArrayList<>();
    private final List<FaultKind> fired = new ArrayList<>();
    private final Set<StatementPoint> usedPoints = new HashSet<>();
    private TestServer server;
    private ChildProcess process;
    private FaultKind pendingLoss;

    FaultInjector(CrashableServers servers, Topology topology, boolean localInfile, Consumer<String> story) {
        this.servers = servers;
        this.topology = topology;
        this.localInfile = localInfile;
        this.story = story;
        servers.of(topology).forEach(this::configure);
        server = servers.of(topology).get(0);
        proxy = new FaultProxy(server);
        // Otherwise each stall would cost the two minutes after which the server drops a silent session and its locks.
        proxy.forwardClosesDuringStalls();
    }

    FaultProxy proxy() {
        return proxy;
    }

    /** Chooses a place for the fault, and drops the fault if another has that place. */
    synchronized void arm(FaultKind kind, RecordedStatements traffic, SeededRandom random) {
        if (kind != FaultKind.STALL && random.oneIn(5)) {
            waiting.add(kind);
            long count = traffic.randomByte(random);
            proxy.atByte(count, () -> fire(kind, "at byte " + count + " of the rows", random));
            return;
        }
        // A stall while a session is set up is noticed only after half a minute.
        StatementPoint point = kind == FaultKind.STALL ? traffic.randomChange(random) : traffic.randomStatement(random);
        if (!usedPoints.add(point)) {
            return;
        }
        waiting.add(kind);
        Runnable action = () -> fire(kind, point.toString(), random);
        if (kind == FaultKind.STALL) {
            proxy.stallAt(point.moment(), point.nth(), point.pattern(), action);
        } else {
            proxy.at(point.moment(), point.nth(), point.pattern(), action);
        }
    }

    /** Whether the next run must be a process of its own. */
    synchronized boolean maySendSignal() {
        return waiting.stream().anyMatch(FaultKind::stopsLading);
    }

    synchronized void sendSignalsTo(ChildProcess next) {
        process = next;
    }

    synchronized List<FaultKind> fired() {
        return List.copyOf(fired);
    }

    /** Ends a run's stalled connections, and returns the server that now has the database. */
    synchronized TestServer afterRun() {
        proxy.cut();
        if (topology == Topology.GALERA) {
            servers.cluster().awaitCatchUp();
        }
        return server;
    }

    /** If commits are yet to be lost, loses them now and returns true. */
    synchronized boolean completeLoss() {
        FaultKind kind = pendingLoss;
        if (kind == null) {
            return false;
        }
        pendingLoss = null;
        record(kind, "and what was committed since is gone");
        proxy.goDown();
        if (kind == FaultKind.FAILOVER) {
            server = servers.pair().promoteReplica();
        } else {
            restartServer();
        }
        proxy.pointAt(server);
        return true;
    }

    private synchronized void fire(FaultKind kind, String place, SeededRandom random) {
        waiting.remove(kind);
        if (kind.losesCommits()) {
            beginLoss(kind, place, random);
        } else if (kind == FaultKind.SERVER_KILL && pendingLoss != null) {
            completeLoss();
        } else if (!kind.stopsLading() || process.isAlive()) {
            record(kind, place);
            strike(kind);
        }
    }

    private void strike(FaultKind kind) {
        switch (kind) {
            case CUT -> proxy.cut();
            case KILL -> {
                process.kill();
                proxy.cut();
            }
            case TERMINATE -> process.signal("TERM");
            case SERVER_KILL -> {
                restartServer();
                proxy.pointAt(server);
            }
            case NODE_SWITCH -> {
                List<TestServer> nodes = servers.of(topology);
                server = nodes.get(1 - nodes.indexOf(server));
                proxy.pointAt(server);
            }
            // The proxy has swallowed the statement, and a loss has two steps.
            case STALL, LOST_COMMITS, FAILOVER -> {}
        }
    }

    /** From here commits are not durable, and a few changes later the server dies. */
    private void beginLoss(FaultKind kind, String place, SeededRandom random) {
        if (pendingLoss != null) {
            return;
        }
        pendingLoss = kind;
        int changes = random.between(1, LONGEST_LOSS);
        Moment moment = random.pick(Moment.values());
        story.accept(
                "Commits are not durable from " + place + " until " + moment + " change " + changes + " from there");
        if (kind == FaultKind.FAILOVER) {
            servers.pair().holdReplication();
        } else {
            server.loseLaterCommitsInNextCrash();
        }
        proxy.at(moment, changes, FaultProxy.CHANGE, this::completeLoss);
    }

    private void restartServer() {
        server.crash();
        proxy.goDown();
        server.restart();
        configure(server);
    }

    private void configure(TestServer one) {
        one.execute("SET GLOBAL local_infile = " + localInfile);
    }

    private void record(FaultKind kind, String place) {
        fired.add(kind);
        story.accept("Fault " + kind + " " + place + ", at line "
                + proxy.statements().size() + " of statements.log");
    }

    @Override
    public void close() {
        proxy.close();
    }
}
