//! Queues, batches and draws the items of one transparent phase.

use bevy::{
    camera::CompositingSpace,
    core_pipeline::{
        core_2d::{CORE_2D_DEPTH_FORMAT, Transparent2d},
        core_3d::{CORE_3D_DEPTH_FORMAT, Transparent3d, TransparentSortingInfo3d},
    },
    math::FloatOrd,
    prelude::*,
    render::{
        Render, RenderSystems,
        camera::ExtractedCamera,
        render_phase::{
            Draw, DrawError, DrawFunctionId, DrawFunctions, PhaseItemExtraIndex, SortedPhaseItem,
            TrackedRenderPass, ViewSortedRenderPhases,
        },
        render_resource::{CachedRenderPipelineId, CompareFunction, TextureFormat},
        sync_world::MainEntity,
        view::ExtractedView,
    },
};
use ppart::{
    Dimension,
    gpu::{Camera, Target},
};

use super::{Frame, upload};

/// An item of the 2D or the 3D transparent phase. The renderer has its own pipelines, so it names none of Bevy's.
pub(super) trait Item: SortedPhaseItem {
    const DIMENSION: Dimension;
    const DEPTH: TextureFormat;

    fn new(entity: (Entity, MainEntity), draw_function: DrawFunctionId, position: Vec3) -> Self;
}

impl Item for Transparent2d {
    const DIMENSION: Dimension = Dimension::Two;
    const DEPTH: TextureFormat = CORE_2D_DEPTH_FORMAT;

    fn new(entity: (Entity, MainEntity), draw_function: DrawFunctionId, position: Vec3) -> Self {
        Self {
            sort_key: FloatOrd(position.z),
            entity,
            pipeline: CachedRenderPipelineId::INVALID,
            draw_function,
            batch_range: 0..1,
            extracted_index: usize::MAX,
            extra_index: PhaseItemExtraIndex::None,
            indexed: false,
        }
    }
}

impl Item for Transparent3d {
    const DIMENSION: Dimension = Dimension::Three;
    const DEPTH: TextureFormat = CORE_3D_DEPTH_FORMAT;

    fn new(entity: (Entity, MainEntity), draw_function: DrawFunctionId, position: Vec3) -> Self {
        Self {
            sorting_info: TransparentSortingInfo3d::Sorted { mesh_center: position, depth_bias: 0.0 },
            distance: 0.0,
            pipeline: CachedRenderPipelineId::INVALID,
            entity,
            draw_function,
            batch_range: 0..1,
            extra_index: PhaseItemExtraIndex::None,
            indexed: false,
        }
    }
}

pub(super) fn install<I: Item>(render_app: &mut SubApp) {
    let Some(functions) = render_app.world().get_resource::<DrawFunctions<I>>() else { return };
    functions.write().add(DrawParticles);
    let batch = batch::<I>.in_set(RenderSystems::PrepareBindGroups).before(upload);
    render_app.add_systems(Render, (queue::<I>.in_set(RenderSystems::Queue), batch));
}

fn queue<I: Item>(
    mut frame: ResMut<Frame>,
    functions: Res<DrawFunctions<I>>,
    mut phases: ResMut<ViewSortedRenderPhases<I>>,
    views: Query<(Entity, &ExtractedView, &ExtractedCamera, &Msaa)>,
) {
    let (function, Frame { renderer, effects, cameras, seen, batches }) =
        (functions.read().id::<DrawParticles>(), &mut *frame);
    for (entity, view, camera, msaa) in &views {
        let known =
            cameras.get(&view.retained_view_entity.main_entity.id()).filter(|(_, range)| !range.is_empty());
        let Some((phase, (scale, range))) = phases.get_mut(&view.retained_view_entity).zip(known) else {
            continue;
        };
        if camera.compositing_space == Some(CompositingSpace::Oklab) {
            warn_once!("particles cannot be blended in Oklab, so their colours are wrong for this camera");
        }
        let target = Target::new(view.target_format)
            .depth(I::DEPTH, CompareFunction::GreaterEqual)
            .samples(msaa.samples())
            .linear(camera.compositing_space != Some(CompositingSpace::Srgb));
        let eye = Camera::new(
            view.world_from_view.affine().inverse().into(),
            view.clip_from_view,
            view.viewport.zw(),
        );
        let view = renderer.view(&eye.pixel_scale(*scale), &target);
        for effect in seen[range.clone()]
            .iter()
            .map(|&index| &effects[index])
            .filter(|effect| effect.dimension == I::DIMENSION)
        {
            // Naming the view keeps the item apart from any mesh or sprite of the same entity.
            phase.add_transient(I::new((entity, effect.entity.into()), function, effect.position));
            batches.insert((entity, effect.entity), (view, effect.layers));
        }
    }
}

/// Lets the first of each run of our items draw them all.
fn batch<I: Item>(
    mut frame: ResMut<Frame>,
    functions: Res<DrawFunctions<I>>,
    mut phases: ResMut<ViewSortedRenderPhases<I>>,
) {
    let function = functions.read().id::<DrawParticles>();
    for phase in phases.values_mut() {
        let mut leader = None;
        for item in phase.items.values_mut() {
            let key = (item.entity(), item.main_entity().id());
            let Some(&(_, layers)) = frame.batches.get(&key).filter(|_| item.draw_function() == function)
            else {
                leader = None;
                continue;
            };
            let run = leader.and_then(|leader| frame.batches.get_mut(&leader));
            let has_joined = run.and_then(|(_, run)| run.join(layers).map(|both| *run = both)).is_some();
            *item.batch_range_mut() = 0..u32::from(!has_joined);
            leader = if has_joined { leader } else { Some(key) };
        }
    }
}

struct DrawParticles;

impl<I: Item> Draw<I> for DrawParticles {
    fn draw<'w>(
        &mut self,
        world: &'w World,
        pass: &mut TrackedRenderPass<'w>,
        view: Entity,
        item: &I,
    ) -> Result<(), DrawError> {
        let frame = world.resource::<Frame>();
        if let Some(&(view, layers)) = frame.batches.get(&(view, item.main_entity().id())) {
            frame.renderer.draw(pass.wgpu_pass(), view, layers);
        }
        Ok(())
    }
}
