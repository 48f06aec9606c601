#pragma once

#include <plimsoll/cluster/dictionary.h>
#include <plimsoll/cluster/storage.h>
#include <plimsoll/proto/storage.pb.h>

namespace plimsoll {

Claim CompileClaim(const kube::PersistentVolumeClaim& source, Dictionary& dictionary);
Volume CompileVolume(const kube::PersistentVolume& source, Dictionary& dictionary);
StorageClass CompileStorageClass(const kube::StorageClass& source, Dictionary& dictionary);
StorageCapacity CompileStorageCapacity(const kube::CSIStorageCapacity& source,
                                       Dictionary& dictionary);

}  // namespace plimsoll
