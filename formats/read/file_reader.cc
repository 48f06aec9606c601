#include <exception>

#include <fmt/core.h>
#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/limits.h>
#include <plimsoll/cluster/cluster.h>
#include <plimsoll/cluster/compile/object.h>
#include <plimsoll/formats/plim.h>
#include <plimsoll/formats/read/batch_decoder.h>
#include <plimsoll/formats/read/file_reader.h>
#include <plimsoll/proto/meta.pb.h>

namespace plimsoll {
namespace {

// A batch on its way. A fault travels with it, so that the first in the file is the one reported,
// whichever thread met one first.
struct Parcel {
  Batch batch;
  DecodedBatch decoded;
  std::exception_ptr fault;

  // Keeps the buffers.
  void Clear() {
    batch.json.clear();
    batch = {std::move(batch.json)};
    decoded.items.clear();
    decoded.bytes.Truncate(0);
    decoded.object_count = 0;
  }
};

class FileReader {
 public:
  FileReader(ByteSource bytes, const std::string& name, Strays strays, ObjectSink& sink,
             const ReadOptions& options)
      : source_(OpenBatches(std::move(bytes))),
        name_(name),
        strays_(strays),
        sink_(sink),
        decoders_([&options] { return BatchDecoder(options.default_namespace); }) {}

  std::size_t Run(int threads) {
    // At most this many are in flight, and they arrive in order, so they can be reused in turn.
    std::vector<Parcel> parcels(4 * static_cast<std::size_t>(threads));
    std::size_t sent = 0;
    const auto cut = [&](tbb::flow_control& flow) {
      Parcel& parcel = parcels[sent++ % parcels.size()];
      if (!Cut(parcel)) flow.stop();
      return &parcel;
    };
    const auto decode = [&](Parcel* parcel) { return Decode(parcel); };
    const auto deliver = [&](Parcel* parcel) { Deliver(*parcel); };
    tbb::task_arena(threads).execute([&] {
      tbb::parallel_pipeline(
          parcels.size(),
          tbb::make_filter<void, Parcel*>(tbb::filter_mode::serial_in_order, cut) &
              tbb::make_filter<Parcel*, Parcel*>(tbb::filter_mode::parallel, decode) &
              tbb::make_filter<Parcel*, void>(tbb::filter_mode::serial_in_order, deliver));
    });
    return object_count_;
  }

 private:
  bool Cut(Parcel& parcel) {
    if (!source_) return false;
    parcel.Clear();
    try {
      return source_->Next(parcel.batch);
    } catch (const InputError&) {
      parcel.fault = std::current_exception();
      source_.reset();
      return true;
    }
  }

  Parcel* Decode(Parcel* parcel) {
    try {
      if (!parcel->fault) decoders_.local().Decode(parcel->batch, parcel->decoded);
    } catch (const InputError&) {
      parcel->fault = std::current_exception();
    }
    return parcel;
  }

  void Deliver(Parcel& parcel) {
    // Items that have waited for the list's kind keep their places before this batch's.
    if (!untyped_.empty() && !parcel.batch.list.item_kind.empty())
      DeliverUntyped(parcel.batch.list);
    for (auto& item : parcel.decoded.items) {
      std::visit([&](auto& each) { Take(each, parcel.decoded); }, item);
    }
    if (parcel.fault) std::rethrow_exception(parcel.fault);
    object_count_ += parcel.decoded.object_count;
    if (parcel.batch.ends_list) DeliverUntyped(parcel.batch.list);
  }

  void DeliverUntyped(const ListType& list) {
    if (const auto listed = FindKind(list.item_kind, list.api_version)) sink_.NoteListed(*listed);
    waiting_bytes_ = 0;
    if (!untyped_.empty() && list.item_kind.empty()) {
      untyped_.clear();
      TakeStray("an item of a list has no kind", 0);
    }
    for (const std::string& json : std::exchange(untyped_, {})) {
      Parcel parcel{
          {.json = "[" + json + "]", .element_lines = {0}, .in_list = true, .list = list}};
      Deliver(*Decode(&parcel));
    }
  }

  void Take(const DecodedPod& pod, const DecodedBatch& decoded) {
    const PodRecord record = pod.ToRecord(decoded.bytes);
    try {
      sink_.AddPod(record);
    } catch (InputError& error) {
      error.InObject(ObjectName("Pod", record.namespace_name, record.name));
      throw;
    }
  }

  void Take(const DecodedBatch::Message& object, const DecodedBatch& /*decoded*/) {
    try {
      sink_.AddObject(object.kind, object.message, name_);
    } catch (InputError& error) {
      const kube::ObjectMeta& metadata = MetadataOf(*object.message);
      error.InObject(ObjectName(InfoOf(object.kind).name, metadata.namespace_(), metadata.name()));
      throw;
    }
  }

  void Take(DecodedBatch::Untyped& item, const DecodedBatch& /*decoded*/) {
    waiting_bytes_ += sizeof(item) + item.json.size();
    if (waiting_bytes_ > limits::kWaitingBytes) {
      throw InputError(fmt::format(
          "items without a kind are past the limit of {} MiB; put the list's kind before them",
          limits::kWaitingBytes >> 20));
    }
    untyped_.push_back(std::move(item.json));
  }

  void Take(const DecodedBatch::Listed& listed, const DecodedBatch& /*decoded*/) {
    sink_.NoteListed(listed.kind);
  }

  void Take(const DecodedBatch::Warning& warning, const DecodedBatch& /*decoded*/) {
    sink_.Warn(warning.sentence);
  }

  void Take(const DecodedBatch::Stray& stray, const DecodedBatch& /*decoded*/) {
    TakeStray("this is not a Kubernetes object: it has no kind", stray.line);
  }

  void TakeStray(const char* problem, long line) {
    if (strays_ == Strays::kRefuse) throw InputError(problem).AtLine(line);
    sink_.Warn(
        fmt::format("{} has something that is not a Kubernetes object; it is skipped.", name_));
  }

  std::unique_ptr<BatchSource> source_;
  const std::string& name_;
  Strays strays_;
  ObjectSink& sink_;
  tbb::enumerable_thread_specific<BatchDecoder> decoders_;
  std::vector<std::string> untyped_;
  std::size_t waiting_bytes_ = 0;
  std::size_t object_count_ = 0;
};

}  // namespace

std::size_t ReadFile(ByteSource bytes, const std::string& name, Strays strays, ObjectSink& sink,
                     const ReadOptions& options) {
  if (IsPlim(bytes)) return ReadPlim(std::move(bytes), name, sink);
  const int cores = tbb::info::default_concurrency();
  const int threads = options.threads > 0 ? std::min(options.threads, cores) : cores;
  return FileReader(std::move(bytes), name, strays, sink, options).Run(threads);
}

}  // namespace plimsoll
