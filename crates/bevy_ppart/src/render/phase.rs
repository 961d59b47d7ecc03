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

/// The main entity of the item that draws a view's opaque particles.
const ALL_OPAQUE: Entity = Entity::PLACEHOLDER;

/// An item of the 2D or the 3D transparent phase. The renderer has its own pipelines, so it names none of Bevy's.
pub(super) trait Item: SortedPhaseItem {
    const DIMENSION: Dimension;
    const DEPTH: TextureFormat;

    fn new(
        entity: (Entity, MainEntity),
        draw_function: DrawFunctionId,
        position: Vec3,
        is_first: bool,
    ) -> Self;
}

impl Item for Transparent2d {
    const DIMENSION: Dimension = Dimension::Two;
    const DEPTH: TextureFormat = CORE_2D_DEPTH_FORMAT;

    fn new(
        entity: (Entity, MainEntity),
        draw_function: DrawFunctionId,
        position: Vec3,
        is_first: bool,
    ) -> Self {
        Self {
            sort_key: FloatOrd(if is_first { f32::MIN } else { position.z }),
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

    fn new(
        entity: (Entity, MainEntity),
        draw_function: DrawFunctionId,
        position: Vec3,
        is_first: bool,
    ) -> Self {
        Self {
            sorting_info: TransparentSortingInfo3d::Sorted {
                mesh_center: position,
                depth_bias: if is_first { f32::MIN } else { 0.0 },
            },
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
    let (function, Frame { renderer, effects, cameras, seen, views: queued, batches, .. }) =
        (functions.read().id::<DrawParticles>(), &mut *frame);
    for (entity, view, camera, msaa) in &views {
        let known = cameras.get(&view.retained_view_entity.main_entity.id());
        let Some((phase, viewer)) = phases.get_mut(&view.retained_view_entity).zip(known) else { continue };
        if camera.compositing_space == Some(CompositingSpace::Oklab) && !viewer.seen.is_empty() {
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
        let pixel_scale = match I::DIMENSION {
            // A unit is one of the game's pixels, so sizes follow the zoom.
            Dimension::Two => {
                let units = 2.0 * view.world_from_view.affine().matrix3.y_axis.length()
                    / view.clip_from_view.y_axis.y.abs();
                if view.clip_from_view.w_axis.w == 0.0 {
                    viewer.scale_factor
                } else {
                    view.viewport.w as f32 / units
                }
            }
            Dimension::Three => viewer.scale_factor,
        };
        let view =
            renderer.view(&eye.pixel_scale(pixel_scale).lighting(viewer.lighting).fog(viewer.fog), &target);
        queued.insert(entity, (view, viewer.seen.clone()));
        let own = seen[viewer.seen.clone()]
            .iter()
            .map(|&index| &effects[index])
            .filter(|effect| effect.dimension == I::DIMENSION);
        if own.clone().any(|effect| !effect.layers.opaque().is_empty()) {
            phase.add_transient(I::new((entity, ALL_OPAQUE.into()), function, Vec3::ZERO, true));
        }
        for effect in own.filter(|effect| !effect.layers.blended().is_empty()) {
            // Naming the view keeps the item apart from any mesh or sprite of the same entity.
            phase.add_transient(I::new((entity, effect.entity.into()), function, effect.position, false));
            batches.insert((entity, effect.entity), (view, effect.layers.blended()));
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
        } else if let Some((view, range)) =
            frame.views.get(&view).filter(|_| item.main_entity().id() == ALL_OPAQUE)
        {
            let own = frame.seen[range.clone()]
                .iter()
                .map(|&index| &frame.effects[index])
                .filter(|effect| effect.dimension == I::DIMENSION);
            let mut all =
                own.map(|effect| effect.layers.opaque()).filter(|layers| !layers.is_empty()).peekable();
            while let Some(mut run) = all.next() {
                while let Some(both) = all.peek().and_then(|&next| run.join(next)) {
                    (run, _) = (both, all.next());
                }
                frame.renderer.draw(pass.wgpu_pass(), *view, run);
            }
        }
        Ok(())
    }
}
