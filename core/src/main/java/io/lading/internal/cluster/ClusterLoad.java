package io.lading.internal.cluster;

import io.lading.Message;
import io.lading.Options;
import io.lading.internal.load.LoadExtension;
import io.lading.internal.load.context.LoadContext;
import io.lading.internal.load.plan.WriteRequest;
import io.lading.internal.load.plan.WriteStrategy;
import io.lading.internal.load.prepare.InputPasses;
import io.lading.internal.load.prepare.LocalPasses;
import io.lading.internal.load.resume.SkipRule;
import io.lading.internal.load.strategy.ChunkSender;
import io.lading.internal.load.strategy.RowSender;
import io.lading.internal.load.strategy.WorkTableStrategy;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes one load use a cluster: for the passes over its input, and for filling its work table where that is safe. */
public final class ClusterLoad implements LoadExtension {
    private final SerializableOptions options;
    private final ClusterSource source;
    private final SkipRule skipRule;
    private final List<Message> notes = new ArrayList<>();
    private @Nullable ClusterPasses passes;

    /** Takes the options that the job was made from. */
    public ClusterLoad(Options options, ClusterSource source, SkipRule skipRule) {
        this.options = SerializableOptions.of(options);
        this.source = source;
        this.skipRule = skipRule;
    }

    @Override
    public InputPasses passes(LoadContext context) {
        String obstacle = source.reach(context.files());
        if (obstacle != null) {
            notes.add(Message.of(obstacle, " One process read the input."));
            context.listener().say(obstacle + " One process reads the input.");
            return new LocalPasses(context);
        }
        passes = new ClusterPasses(context, options, source);
        return passes;
    }

    @Override
    public List<WriteStrategy> strategies() {
        return List.of(new WorkTableStrategy(this::senderFor));
    }

    private RowSender senderFor(WriteRequest request) {
        return passes != null && passes.mayWrite() && ClusterSender.suits(request)
                ? new ClusterSender(request, notes::add)
                : new ChunkSender(request);
    }

    @Override
    public SkipRule skipRule() {
        return skipRule;
    }

    @Override
    public List<Message> notes() {
        return notes;
    }
}
